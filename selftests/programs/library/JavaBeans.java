// SPDX-License-Identifier: GPL-2.0
// java.beans introspects, edits, encodes and decodes beans without the rest of the desktop.
// flags: -Djava.awt.headless=true
import java.beans.*;
import java.beans.beancontext.BeanContextSupport;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.util.*;

public class JavaBeans {
    public static class Host {
        private final PropertyChangeSupport changes = new PropertyChangeSupport(this);
        private String name;
        private List<Integer> ports = new ArrayList<>();

        public String getName() { return name; }
        public void setName(String name) { changes.firePropertyChange("name", this.name, this.name = name); }
        public List<Integer> getPorts() { return ports; }
        public void setPorts(List<Integer> ports) { this.ports = ports; }
        public void addPropertyChangeListener(PropertyChangeListener l) { changes.addPropertyChangeListener(l); }
        public void removePropertyChangeListener(PropertyChangeListener l) { changes.removePropertyChangeListener(l); }
    }

    public static class Described { }

    public static class DescribedBeanInfo extends SimpleBeanInfo {
        @Override public BeanDescriptor getBeanDescriptor() {
            BeanDescriptor descriptor = new BeanDescriptor(Described.class);
            descriptor.setDisplayName("described by hand");
            return descriptor;
        }
    }

    public static void main(String[] args) throws Exception {
        BeanInfo info = Introspector.getBeanInfo(Host.class);
        for (PropertyDescriptor property : info.getPropertyDescriptors()) {
            System.out.println(property.getName() + " " + property.getPropertyType() + " " + property.isBound());
        }
        System.out.println(info.getEventSetDescriptors()[0].getName() + " " + info.getMethodDescriptors().length + " "
                + Introspector.getBeanInfo(Described.class).getBeanDescriptor().getDisplayName());
        System.out.println(BeanInfo.class.getMethods().length + " " + PropertyEditorSupport.class.getMethods().length);

        Host host = (Host) Beans.instantiate(JavaBeans.class.getClassLoader(), Host.class.getName());
        host.addPropertyChangeListener(event -> System.out.println(event.getOldValue() + " -> " + event.getNewValue()));
        new Statement(host, "setName", new Object[] {"gateway"}).execute();
        PropertyEditor editor = PropertyEditorManager.findEditor(int.class);
        editor.setAsText("0x50");
        host.getPorts().add((Integer) editor.getValue());

        ByteArrayOutputStream xml = new ByteArrayOutputStream();
        try (XMLEncoder encoder = new XMLEncoder(xml)) {
            encoder.writeObject(host);
        }
        System.out.print(xml);
        Host copy = (Host) new XMLDecoder(new ByteArrayInputStream(xml.toByteArray())).readObject();
        BeanContextSupport context = new BeanContextSupport();
        System.out.println(copy.getName() + " " + copy.getPorts() + " " + context.add(copy) + " " + Beans.isGuiAvailable());
    }
}
